"""YAML manifests and their discovery. Nothing here knows what it loads."""

from cbrtext.registry.calls import Call, check_options, parse_call, split_outside_brackets
from cbrtext.registry.discovery import Location, folder_location
from cbrtext.registry.documents import load_document
from cbrtext.registry.entries import Entry, Plugins, Registry, current_registry, using_plugins
from cbrtext.registry.manifest import (
    Declaration,
    EditorDeclaration,
    Manifest,
    MeasureDeclaration,
    RepresentationDeclaration,
)

__all__ = [
    "Call",
    "Declaration",
    "EditorDeclaration",
    "Entry",
    "Location",
    "Manifest",
    "MeasureDeclaration",
    "Plugins",
    "Registry",
    "RepresentationDeclaration",
    "check_options",
    "current_registry",
    "folder_location",
    "load_document",
    "parse_call",
    "split_outside_brackets",
    "using_plugins",
]
