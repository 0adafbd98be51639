"""Taking out of mail and news what its author did not write for this message."""

import re
from collections.abc import Collection
from typing import Literal

__all__ = ["USUAL_PARTS", "Part", "strip_mail"]

type Part = Literal["headers", "subjects", "quotes", "signatures"]
USUAL_PARTS: tuple[Part, ...] = ("headers", "quotes", "signatures")

_FIELD = re.compile(r"([A-Za-z][\w.-]*):(.*(?:\n[ \t]+\S.*)*)\n?")
_HEADER = re.compile(rf"\s*(?:From \S+ .*\n)?(?P<fields>(?:{_FIELD.pattern})+)")
_SENDERS = {"from", "received", "return-path", "message-id", "newsgroups"}
_MAIL_FIELDS = _SENDERS | {"to", "cc", "subject", "date", "sent", "organization", "lines"}
_LONE_SUBJECT = re.compile(r"\s*subject:(.*)\n?", re.IGNORECASE)
_REPLY_MARKS = re.compile(r"^(?:\s*(?:re|fwd?) ?:)+", re.IGNORECASE)
_QUOTE_MARK = r"[ \t]*[|:]?>"
_ATTRIBUTION = rf"In article <.*|.*(?:writes|wrote) ?:(?=\s*\n{_QUOTE_MARK})"
_QUOTE = re.compile(rf"^(?:{_QUOTE_MARK}.*|{_ATTRIBUTION})\n?", re.MULTILINE)
_SIGNATURE = re.compile(r"\n-- ?(?:\n.*){0,12}\Z")


def strip_mail(text: str, parts: Collection[Part]) -> str:
    r"""Return the text without those parts.

    >>> strip_mail("From: ann\nSubject: Re: Tea\n\n> Milk?\nNo.\n-- \nAnn", USUAL_PARTS).split()
    ['Tea', 'No.']
    """
    header, subject, body = _split(text.replace("\r\n", "\n"))
    if "signatures" in parts:
        body = _SIGNATURE.sub("", body.rstrip())
    if "quotes" in parts:
        body = _QUOTE.sub("", body)
    if "headers" in parts:
        header, subject = "", _REPLY_MARKS.sub("", subject)
    return "\n".join([header, "" if "subjects" in parts else subject, body])


def _split(text: str) -> tuple[str, str, str]:
    """Return the header without the words of its subject, those words, and the body."""
    if header := _HEADER.match(text):
        fields = [(name.lower(), value) for name, value in _FIELD.findall(header["fields"])]
        names = {name for name, _ in fields}
        # Notes and forms also begin with "Word:", but they do not name a sender.
        if names & _SENDERS and len(names & _MAIL_FIELDS) > 1:
            others = "\n".join(f"{name}:{'' if name == 'subject' else value}" for name, value in fields)
            return others, " ".join(value for name, value in fields if name == "subject"), text[header.end() :]
    lone = _LONE_SUBJECT.match(text)
    return ("subject:", lone[1], text[lone.end() :]) if lone else ("", "", text)
