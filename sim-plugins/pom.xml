<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.towtank</groupId>
    <artifactId>towtank</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>sim-plugins</artifactId>
  <name>Towtank plugins</name>
  <description>The stock scheduler plugins, controllers, descheduler and autoscaler.</description>

  <properties>
    <module.name>plugins</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.towtank</groupId>
      <artifactId>sim-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
    </dependency>
  </dependencies>
</project>
