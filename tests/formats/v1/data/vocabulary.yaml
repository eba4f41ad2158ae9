version: 1
size:
  small:
  - tiny
  large:
  - big
color:
  orange: []
  white: []
material:
  rubber:
  - matte
  metal:
  - metallic
  - shiny
shape:
  cube:
  - block
  sphere:
  - ball
  cylinder: []
