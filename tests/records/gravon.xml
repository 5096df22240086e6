<?xml version="1.0" encoding="UTF-8"?>
<stratego>
 <game type="barrage">
  <field content="MBCEAAAAAAAAAAAAAAAAAAAAAAAAAALAAAKAAADDAA__AA__AAAA__AA__AAXAAAWAAAAAAAAAAAAAAAAAAAAAAAPAYNOQAAAAAP"/>
  <move id="1" source="K4" target="K:"/>
  <move id="2" source="A7" target="A6"/>
  <move id="3" source="A4" target="A5"/>
  <move id="4" source="A6" target="A5"/>
  <player id="1">Jörg</player>
  <player id="2">Zoë</player>
  <result type="3" winner="2"/>
 </game>
</stratego>
