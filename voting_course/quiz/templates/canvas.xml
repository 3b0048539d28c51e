<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz.id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ quiz.title }}</title>
  <description>{{ quiz.description }}</description>
  <shuffle_answers>false</shuffle_answers>
  {% if quiz.is_survey %}
  <hide_results>always</hide_results>
  <quiz_type>survey</quiz_type>
  <show_correct_answers>false</show_correct_answers>
  <anonymous_submissions>true</anonymous_submissions>
  {% else %}
  <quiz_type>practice_quiz</quiz_type>
  <points_possible>{{ quiz.questions | length }}</points_possible>
  <show_correct_answers>true</show_correct_answers>
  {% endif %}
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
