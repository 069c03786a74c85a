"""From feeds, sitemaps, pages and archives to articles and comments."""
