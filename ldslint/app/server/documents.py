"""The texts that a check reads: the editor's open documents, and the disk for all other files."""

import os
from collections.abc import Iterable

from pygls.uris import from_fs_path, to_fs_path

from ldslint.app.checker import FileResult
from ldslint.base.digests import digest
from ldslint.base.frozen import frozen
from ldslint.base.source import SourceError, SourceFile, read_source


@frozen
class Document:
    uri: str
    version: int | None  # None for a file that is not open
    source: SourceFile
    file: str | None  # the same for every name of one file; None if it is no file

    @classmethod
    def opened(cls, uri: str, version: int | None, text: str) -> "Document":
        path = to_fs_path(uri)
        name = path or ("untitled" if "__global__" in text else "untitled.cl")
        source = SourceFile(os.path.abspath(name), text)
        return cls(uri, version, source, file_key(path) if path else None)


def file_key(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


class Snapshot:
    """What one document, `main`, sees at one moment. A file on disk is read at most once."""

    def __init__(self, main: Document, documents: Iterable[Document]) -> None:
        self.main = main
        # A file may be open under two names. One of them gives both the text and the edits.
        self._open = {each.file: each for each in (*documents, main) if each.file}
        self._by_name = {main.source.name: main}

    @property
    def open_texts(self) -> tuple[tuple[str, str], ...]:
        return tuple((each.source.name, each.source.text) for each in self._open.values())

    def document(self, filename: str) -> Document:
        if filename not in self._by_name:
            self._by_name[filename] = self._open.get(file_key(filename)) or _on_disk(filename)
        return self._by_name[filename]

    def differences(self, other: "Snapshot") -> set[str]:
        """The files that are open in only one of the two, or with different texts."""
        ours, theirs = (
            {(file, each.source.text) for file, each in snapshot._open.items()}
            for snapshot in (self, other)
        )
        return {file for file, _ in ours ^ theirs}

    def has_headers_of(self, result: FileResult) -> bool:
        """Whether each header has the very text that the result was computed from."""
        found = ((path, text) for path, text in result.dependencies.items() if text)
        return all(digest(self.document(path).source.text) == text for path, text in found)


def _on_disk(filename: str) -> Document:
    try:
        source = read_source(filename)
    except SourceError:
        source = SourceFile(filename, "")
    uri = from_fs_path(os.path.abspath(filename)) or filename
    return Document(uri, None, source, file_key(filename))
