<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The id must be a reversed domain name. The project has none, so it uses the reserved one. -->
  <id>invalid.scoreline.Scoreline</id>
  <name>Scoreline</name>
  <summary>Makes time in Redis visible</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later AND MIT-0</project_license>
  <developer_name>The Scoreline authors</developer_name>
  <description>
    <p>
      Scoreline draws the sorted sets of a Redis or Valkey server as timelines, rate windows and job queues. Looking
      never writes, and never reads a large set whole. The first start opens a practice server with traffic on it.
    </p>
    <ul>
      <li>See who is throttled, and until when</li>
      <li>Find out why a job has not run, also in the queues of BullMQ, Sidekiq and RQ</li>
      <li>Archive and sweep what has expired, and reconcile an index with its records</li>
      <li>Chart how a key grows, and check it before it goes into production</li>
      <li>Learn from guided labs</li>
    </ul>
  </description>
  <launchable type="desktop-id">scoreline.desktop</launchable>
  <provides>
    <binary>scoreline</binary>
    <binary>scoreline-cli</binary>
  </provides>
  <requires>
    <display_length compare="ge">640</display_length>
  </requires>
  <content_rating type="oars-1.1"/>
</component>
