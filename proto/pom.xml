<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rowferry</groupId>
    <artifactId>rowferry</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rowferry-proto</artifactId>
  <description>What the parties agree on: jobs, failures and wire messages.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
  </dependencies>
</project>
