schema_version: 1
name: trial
summary: Cheap trials on a case base's own graph, which the advisers use as attributes.
measures:
  - id: lead
    version: 1
    function: probes:lead
    summary: How far another probe's accuracy lies above that of 3-NN.
    options: {of: probe.centroid}
    needs: [labels]
    range: [-1, 1]
    higher_is: neither
    chosen_by: name
  - id: edit
    version: 1
    function: probes:edit
    summary: Change in 3-NN accuracy on half of the cases when the other half is edited.
    options: {algorithm: enn}
    needs: [labels]
    range: [-1, 1]
    higher_is: neither
    chosen_by: name
  - id: index
    version: 1
    function: probes:index
    summary: Change in leave-one-out 3-NN accuracy when the terms are indexed once, on all the cases.
    options: {method: lsi}
    needs: [labels]
    range: [-1, 1]
    higher_is: neither
    chosen_by: name
