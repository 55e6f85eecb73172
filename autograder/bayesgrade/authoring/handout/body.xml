{# What page.typ reads to make the PDF. #}
<body title="{{ title }}">{{ body | safe }}</body>
