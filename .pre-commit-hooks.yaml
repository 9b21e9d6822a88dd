# A change to one file can break another, so both hooks judge the whole repository. `args` replaces what they read.
- id: secperm
  name: secperm
  description: Explain what will fail in a repository's pods. Needs kubectl-secperm on PATH.
  language: system
  entry: kubectl-secperm explain
  args: [-R, -f, .]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
- id: secperm-from-source
  name: secperm
  description: The same, built on first use. Needs JDK 17 and Maven.
  language: script
  entry: plugin/bin/kubectl-secperm explain
  args: [-R, -f, .]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
