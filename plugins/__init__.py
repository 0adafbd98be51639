"""The bundled plugins, one to a folder. They use only the public API, as any other plugin does."""
