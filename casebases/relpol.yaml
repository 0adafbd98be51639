schema_version: 1
source: 20newsgroups
classes:
  religion: [alt.atheism, soc.religion.christian, talk.religion.misc]
  politics: talk.politics.*
