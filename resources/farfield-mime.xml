<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- The first line tells our files from other TOML. Desktops would give our type to all of them if it were a subclass
       of text, had full weight, or stood in a folder that did not also name the general type. -->
  <mime-type type="application/toml">
    <sub-class-of type="text/plain"/>
    <glob pattern="*.toml"/>
  </mime-type>
  <mime-type type="application/x-farfield">
    <comment>Farfield workspace</comment>
    <icon name="farfield"/>
    <glob pattern="*.toml" weight="40"/>
    <magic priority="80">
      <match type="string" offset="0" value="program = &quot;farfield&quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-fraktaler-3">
    <comment>Fraktaler 3 location</comment>
    <sub-class-of type="application/toml"/>
    <icon name="farfield"/>
    <glob pattern="*.f3.toml"/>
  </mime-type>
  <mime-type type="application/x-kalles-fraktaler">
    <comment>Kalles Fraktaler location</comment>
    <sub-class-of type="text/plain"/>
    <icon name="farfield"/>
    <glob pattern="*.kfr"/>
  </mime-type>
  <mime-type type="application/x-kalles-fraktaler-palette">
    <comment>Kalles Fraktaler palette</comment>
    <sub-class-of type="text/plain"/>
    <icon name="farfield"/>
    <glob pattern="*.kfp"/>
  </mime-type>
</mime-info>
