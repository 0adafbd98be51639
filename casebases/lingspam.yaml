schema_version: 1
source: lingspam
credit: >-
  Ling-Spam, by Androutsopoulos, Koutsias, Chandrinos, Paliouras and Spyropoulos (2000).
  Published work must acknowledge it, and Ion Androutsopoulos be told of that work.
published: lingspam_public.tar.gz at http://www.aueb.gr/users/ion/data/lingspam_public.tar.gz
