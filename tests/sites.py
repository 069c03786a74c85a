"""A fictional news site on loopback, which can misbehave."""

import hashlib
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FILLER = (
    "Zastupitelstvo města jednalo o rozpočtu na příští rok až do pozdních večerních hodin.",
    "Největší položkou zůstává oprava mostu přes řeku, která má začít na jaře a potrvá dva roky.",
)


class Site:
    """A route is a text, bytes, a (status, headers, body), or a function of the handler."""

    def __init__(self):
        self.routes, self.asked, site = {}, [], self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append((self.path, time.monotonic(), self.headers))
                route = site.routes.get(self.path, (404, {}, b""))
                route = route(self) if callable(route) else route
                if route is None:
                    return
                status, headers, body = route if isinstance(route, tuple) else (200, {}, route)
                body = body.encode() if isinstance(body, str) else body
                etag = f'"{hashlib.sha256(body).hexdigest()}"'
                unchanged = status == 200 and self.headers["If-None-Match"] == etag
                self.send_response(304 if unchanged else status)
                for name, value in ({"Content-Type": "text/html", "ETag": etag} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(b"" if unchanged else body)

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *arguments: None  # a client may hang up
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def paths(self):
        return [path for path, *_ in self.asked if path != "/robots.txt"]

    def publish(self, *stories, at="/feed"):
        """Each story is (path, title, lead, day)."""
        for path, title, lead, day in stories:
            self.routes[path] = page(title, lead, day)
        self.routes[at] = feed(*((self.url + path, *rest) for path, *rest in stories))


def feed(*entries):
    items = "".join(
        f"<item><link>{escape(url)}</link><title>{escape(title)}</title>"
        f"<description>{escape(escape(lead))}</description><pubDate>{day}</pubDate></item>"
        for url, title, lead, day in entries
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Fikce</title>{items}</channel></rss>'


def page(title, lead, day, head="", body=FILLER):
    paragraphs = "".join(f"<p>{text}</p>" for text in body)
    return f"""<html lang="cs"><head><title>{escape(title)} | Fikce</title>{head}</head><body>
    <div class="top">Dnes je 9. 9. 2029</div><nav><a href="/">Domů</a> <a href="/sport">Sport</a>
    <a href="/k">K</a></nav>
    <div><h1>{escape(title)}</h1><div class="byline">Napsala Alena Vymyšlená</div><span>{day}</span>
    <p class="perex">{escape(lead)}</p>
    <figure><img src="x.jpg"><figcaption>Popisek fotografie, který do textu nepatří.</figcaption></figure>
    <div class="text">{paragraphs}</div></div>
    <div id="comments"><p>{"Čtenář píše, že Holub je zloděj a že to každý ve městě dávno ví. " * 9}</p></div>
    </body></html>"""
