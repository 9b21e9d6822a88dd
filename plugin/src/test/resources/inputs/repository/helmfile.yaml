releases:
{{ range .Values.apps }}
- name: {{ . }}
{{ end }}
