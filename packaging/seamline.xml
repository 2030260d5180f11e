<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-seamline">
    <comment>Seamline project</comment>
    <sub-class-of type="application/json"/>
    <icon name="seamline"/>
    <glob pattern="*.seamline"/>
  </mime-type>
</mime-info>
