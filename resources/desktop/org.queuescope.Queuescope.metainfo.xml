<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.queuescope.Queuescope</id>
  <name>Queuescope</name>
  <summary>See, simulate and test concurrent request queues</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Queuescope caps requests at a limit and shows each one from queue to reply. A scenario runs as
      an exact simulation or over real sockets, and every wait has a visible reason.
    </p>
    <ul>
      <li>Teach limits, retries, rates and pools in a course with coding exercises</li>
      <li>Grade a limiter that is written in any language</li>
      <li>Import a workload, and find its best limit and retry policy</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.queuescope.Queuescope.desktop</launchable>
  <provides>
    <binary>queuescope</binary>
    <mediatype>application/x-queuescope-recording</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
