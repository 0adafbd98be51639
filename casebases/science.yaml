schema_version: 1
source: 20newsgroups
classes: [sci.crypt, sci.electronics, sci.med, sci.space]
