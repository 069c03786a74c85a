"""The web app as its own process."""

import subprocess
import sys

from renome import annotate
from renome.annotation import projects
from renome.annotation.records import records_of
from renome.storage.workspace import Workspace


class Server:
    def __init__(self, path):
        self.path, self.port = path, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "renome", "serve", self.path, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().split()[-1]
        self.address = self.link.partition("/c/")[0]
        self.port = int(self.address.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def project(self, name, rows, names=("Eva", "Jan"), **options):
        annotate.new(self.path, name, rows, lang="cs", overlap=2, **options)
        return [annotate.invite(self.path, name, who, address=self.address) for who in names]

    def answers(self, name, *fields):
        with Workspace(self.path) as workspace:
            records = records_of(projects.find(workspace, name))
        return [tuple(record[field] for field in fields) for record in records if record["annotator"]]
