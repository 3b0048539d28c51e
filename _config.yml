title: Voting Ensembles
author: the Voting Ensembles maintainers
copyright: "2027"
# The notebook half of each pair holds the outputs, so the Markdown half is left out.
exclude_patterns: ["chapters/[0-9]*.md", ".*", "**/.*", "*.md", teaching, tests, voting-course]

execute:
  execute_notebooks: "off" # nbval checks the stored outputs.

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  config:
    # Listed in full, to leave out the scripts of extensions that the book does not use.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx_proof
      - voting_course.offline_maths
      - voting_course.site.search
    exercise_style: solution_follow_exercise
    autodoc_typehints: none
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
    default_role: literal
    myst_heading_anchors: 3
    html_favicon: _static/mark.svg
    html_copy_source: false
    html_use_index: false
    html_domain_indices: false
    mathjax3_config:
      options: {menuOptions: {settings: {inTabOrder: false}}}
    html_theme_options:
      navbar_persistent: []
      toc_title: On this page
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: [author.html, copyright.html]
