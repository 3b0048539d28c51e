<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="voting_{{ name }}" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
  <metadata>
    <schema>IMS Content</schema>
    <schemaversion>1.1.3</schemaversion>
  </metadata>
  <organizations/>
  <resources>
    {% for quiz in quizzes %}
    <resource identifier="{{ quiz.id }}" type="imsqti_xmlv1p2">
      <file href="{{ quiz.id }}/{{ quiz.id }}.xml"/>
      <dependency identifierref="{{ quiz.id }}_settings"/>
    </resource>
    {# Canvas finds the settings by this type, and by the assessment's ident in their path. #}
    <resource identifier="{{ quiz.id }}_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ quiz.id }}/assessment_meta.xml">
      <file href="{{ quiz.id }}/assessment_meta.xml"/>
    </resource>
    {% endfor %}
  </resources>
</manifest>
