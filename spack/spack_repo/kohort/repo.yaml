repo:
  namespace: kohort
  api: v2.0
