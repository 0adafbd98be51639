schema_version: 1
name: overlap
summary: How far the classes' feature values overlap.
measures:
  - id: f1
    version: 1
    function: fisher:f1
    summary: Share of the best feature's variance that lies within classes.
    aliases: [F1]
    needs: [features, labels]
    options: {form: raw}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      ECoL and pymfe average over the features by default, and problexity doubles the ratio.
  - id: f1v
    version: 1
    function: fisher:f1v
    summary: Overlap of two classes along the direction that best separates them.
    aliases: [F1v]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      A pair whose means differ in a direction without variance scores 0, where a bare pseudo-inverse would ignore
      that direction.
  - id: f2
    version: 1
    function: intervals:f2
    summary: Volume of the region in which two classes' ranges overlap.
    aliases: [F2]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      A constant feature is skipped, as in ECoL; it makes pymfe's F2 NaN.
  - id: f3
    version: 1
    function: intervals:f3
    summary: Share of cases that the best single feature cannot tell apart.
    aliases: [F3]
    needs: [features, labels]
    options: {form: raw}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
  - id: f4
    version: 1
    function: intervals:f4
    summary: Share of cases that all features in turn cannot tell apart.
    aliases: [F4]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      It stops when one class runs out, as ECoL does; pymfe and pycol go on to 0.
