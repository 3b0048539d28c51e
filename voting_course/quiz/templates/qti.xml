{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ quiz.id }}" title="{{ quiz.title }}">
    <qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
    <section ident="root_section">
      {% for question in quiz.questions %}
      {% set id = quiz.id ~ "_" ~ question.name | replace(" ", "_") %}
      <item ident="{{ id }}" title="{{ question.name }}">
        <itemmetadata>
          <qtimetadata>
            {{ field("question_type", "multiple_choice_question") }}
            {{ field("points_possible", 1) }}
          </qtimetadata>
        </itemmetadata>
        <presentation>
          {{ material(question.text) }}
          <response_lid ident="response1" rcardinality="Single">
            <render_choice shuffle="No">
              {% for option in question.options %}
              <response_label ident="{{ id }}_{{ loop.index0 }}">{{ material(option) }}</response_label>
              {% endfor %}
            </render_choice>
          </response_lid>
        </presentation>
        <resprocessing>
          <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
          {% if question.feedback %}
          <respcondition continue="Yes">
            <conditionvar><other/></conditionvar>
            <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
          </respcondition>
          {% endif %}
          {% for right in question.right %}
          <respcondition continue="No">
            <conditionvar><varequal respident="response1">{{ id }}_{{ right }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
          </respcondition>
          {% endfor %}
        </resprocessing>
        {% if question.feedback %}
        <itemfeedback ident="general_fb"><flow_mat>{{ material(question.feedback) }}</flow_mat></itemfeedback>
        {% endif %}
      </item>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
