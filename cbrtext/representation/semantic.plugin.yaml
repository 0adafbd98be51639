schema_version: 1
name: semantic
representations:
  - id: cooccurrence
    version: 1
    function: semantic:Cooccurrence
    summary: Term vectors generalised by how often terms share a document.
    takes: vectors
    aliases: [co-occurrence]
  - id: npmi
    version: 1
    function: semantic:Npmi
    summary: Term vectors generalised by normalised pointwise mutual information.
    takes: vectors
  - id: lsi
    version: 1
    function: semantic:LatentRelatedness
    summary: Term vectors generalised by the cosine of terms in a latent space.
    takes: vectors
  - id: lsa
    version: 1
    function: semantic:LatentProjection
    summary: Projection onto the leading singular vectors.
    takes: vectors
