schema_version: 1
source: 20newsgroups
classes: [rec.autos, rec.motorcycles, rec.sport.baseball, rec.sport.hockey]
