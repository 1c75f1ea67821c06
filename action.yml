name: compactlint
description: Check how your code uses the Claude API's compaction and context editing.
branding:
  icon: minimize-2
  color: orange

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: "."
  format:
    description: The report's format. `github` annotates the pull request.
    default: github
  output-file:
    description: Write the report to this file, such as a SARIF report to upload.
    default: ""
  args:
    description: More options for `compactlint check`, separated by white space. Quotes have no meaning.
    default: ""
  python-version:
    description: The Python that runs compactlint, 3.11 or later. The job's own Python is left as it is.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install compactlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps a `venv.py` or `pip.py` of the checked project from being imported.
      run: |
        environment="$RUNNER_TEMP/compactlint"
        "$PYTHON" -I -m venv "$environment"
        scripts="$environment/bin"
        if [ "$RUNNER_OS" = Windows ]; then scripts="$environment/Scripts"; fi
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$scripts/compactlint" >> "$GITHUB_OUTPUT"

    - name: Run compactlint
      shell: bash
      env:
        COMPACTLINT: ${{ steps.install.outputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        read -r -a arguments <<< "--format $INPUT_FORMAT ${INPUT_ARGS//$'\n'/ }"
        if [ -n "$INPUT_OUTPUT_FILE" ]; then arguments+=(--output-file "$INPUT_OUTPUT_FILE"); fi
        arguments+=(--)
        while read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$INPUT_PATHS"
        "$COMPACTLINT" check "${arguments[@]}"
