"""Whether an edit survives in the file that holds it: its encoding, or a host's string."""

from ldslint.base.patch import Patch
from ldslint.base.source import FILLER, SourceFile
from ldslint.languages.cfamily.wrapper import unwrap
from ldslint.languages.protocol import Language


def fits_its_files(patch: Patch, language: Language) -> bool:
    return all(_fits(patch, source, language) for source in patch.originals.values())


def _fits(patch: Patch, source: SourceFile, language: Language) -> bool:
    edited = patch.edited[source.name]
    try:
        edited.text.encode(edited.encoding)
    except UnicodeEncodeError:
        return False
    if source.mask is None:
        return True
    for span, text in patch.changes:
        if span.source is source:
            old = source.code[span.start : span.end]
            if old != span.text or FILLER in old or not set(source.reserved).isdisjoint(text):
                return False
    # The host's language must still yield the very program that was analyzed.
    host = SourceFile(edited.name, edited.text)
    return any(
        p.code.split() == edited.code.split() for p in [*language.programs_in(host), unwrap(host)]
    )
