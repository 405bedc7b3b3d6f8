<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Other TOML files are not ours: where two types claim a name, the first line decides. -->
  <mime-type type="application/x-farfield">
    <comment>Farfield workspace</comment>
    <sub-class-of type="application/toml"/>
    <icon name="farfield"/>
    <glob pattern="*.toml"/>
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
