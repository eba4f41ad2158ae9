version: 1
rules:
  helmets: every person wears a helmet
  loading:
    rule: no person may be in the loading zone
    seconds: 3
  size: 'not any(x for x in objects("person") if x.tiny)'
definitions:
  x is tiny: x.area < 32 * 32
zones:
  loading zone: [[0.1, 0.5], [0.6, 0.5], [0.7, 1], [0, 1]]
