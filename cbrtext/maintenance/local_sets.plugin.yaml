schema_version: 1
name: local_sets
editors:
  - id: lssm
    version: 1
    function: local_sets:lssm
    summary: Local set smoother. Deletes a case that is the nearest enemy of more cases than hold it in their local sets.
    source: After Leyva, González and Pérez (2015)
    differs: A case's own local set does not count, nor does an enemy that shares nothing with a case. k has no effect.
  - id: lsbo
    version: 1
    function: local_sets:lsbo
    summary: Local set border selector. After lssm, keeps the cases whose local sets hold no kept case, smallest first.
    source: After Leyva, González and Pérez (2015)
    differs: A class that lssm would empty keeps one case, which counts as an enemy afterwards. k has no effect.
  - id: icfr
    version: 1
    function: local_sets:icfr
    summary: The redundancy stage of icf. Repeatedly deletes the cases whose local set outnumbers the sets that hold them.
    source: After Brighton and Mellish (2002)
    differs: There is no noise pass; icf has one. k has no effect.
