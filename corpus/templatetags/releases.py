from django import template

from corpus.releases.queries import hidden_note

register = template.Library()
register.simple_tag(hidden_note)
