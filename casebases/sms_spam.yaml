schema_version: 1
source: sms_spam
credit: The SMS Spam Collection, by Tiago A. Almeida and José María Gómez Hidalgo (2011).
published: sms+spam+collection.zip at https://archive.ics.uci.edu/dataset/228
