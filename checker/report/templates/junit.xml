<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{tests}}" failures="{{failures}}" errors="{{errors}}">
  <testsuite name="{{lab}}" tests="{{tests}}" failures="{{failures}}" errors="{{errors}}">
    {{#cases}}
    <testcase classname="{{lab}}" name="{{who}}">{{#ungraded}}<error type="ungraded" message="{{reason}}"/>{{/ungraded}}{{#failed}}<failure type="{{verdict}}" message="{{reason}}"/>{{/failed}}<system-out>{{output}}</system-out></testcase>
    {{/cases}}
  </testsuite>
</testsuites>
