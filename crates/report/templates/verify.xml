{% set regressed = drift.regressed if failed else [] %}
{% set added = drift.added_tools if failed else [] %}
{% set kept = lock.protections|reject("in", regressed)|list %}
{% set failures = regressed|length + added|length %}
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="abatis">
<testsuite name="{{ file }} on {{ lock.recipe.model }}" tests="{{ kept|length + failures }}" failures="{{ failures }}" errors="0">
{% for name in regressed %}
<testcase classname="abatis" name="{{ name }}"><failure type="regressed" message="{{ drift.details[loop.index0] }}"/></testcase>
{% endfor %}
{% for tool in added %}
<testcase classname="abatis" name="tool:{{ tool }}"><failure type="new" message="Review the tool, then accept it with --update"/></testcase>
{% endfor %}
{% for name in kept %}
<testcase classname="abatis" name="{{ name }}">{% if name in open %}<skipped message="It does not hold in full, and the lock accepts that"/>{% endif %}</testcase>
{% endfor %}
</testsuite>
</testsuites>
