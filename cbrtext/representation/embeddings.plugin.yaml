schema_version: 1
name: embeddings
representations:
  - id: embeddings
    version: 1
    function: embeddings:Embeddings
    summary: Sentence embeddings from a Hugging Face model or a folder; long texts are cut.
    takes: texts
