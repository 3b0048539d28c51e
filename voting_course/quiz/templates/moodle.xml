<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  {% for quiz in quizzes %}
  <question type="category">
    <category><text>top/Voting ensembles/{{ quiz.title }}</text></category>
    <info format="html"><text>{{ quiz.description }}</text></info>
  </question>
  {% for question in quiz.questions %}
  <question type="multichoice">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html"><text>{{ question.text }}</text></questiontext>
    <generalfeedback format="html"><text>{{ question.feedback }}</text></generalfeedback>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>none</answernumbering>
    {% for option in question.options %}
    <answer fraction="{{ 100 if loop.index0 in question.right else 0 }}" format="html"><text>{{ option }}</text></answer>
    {% endfor %}
  </question>
  {% endfor %}
  {% endfor %}
</quiz>
