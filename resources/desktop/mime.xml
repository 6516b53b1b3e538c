<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-queuescope-recording">
    <comment>Queuescope recording</comment>
    <magic><match type="string" offset="0" value="\x89QSREC\r\n"/></magic>
    <glob pattern="*.qsrec"/>
  </mime-type>
</mime-info>
