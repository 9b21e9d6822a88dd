- hosts: all
  vars:
    x: {{ lookup("env", "HOME") }}
