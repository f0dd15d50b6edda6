<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <!-- Laid out as in the checkout, so that the manual's links hold. -->
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>mappings/**</include>
        <include>deploy/grafana/**</include>
        <include>deploy/kubernetes/**</include>
        <include>deploy/prometheus/alerts.yml</include>
        <include>deploy/systemd/**</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
