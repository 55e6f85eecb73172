// Sets body.xml, the XHTML of a handout or a key. page.css does the same for a browser.
#import "maths.typ": elements, equation, plain

#let body = xml("body.xml").first()
#let (ink, faint, shade) = (rgb("1f3a5f"), rgb("d5dae1"), rgb("f4f5f7"))

#set document(title: body.attrs.title, date: none)
// The width of A4 and the height of US Letter, so that it prints unscaled on both.
#set page(
  width: 210mm,
  height: 11in,
  margin: (x: 22mm, y: 21mm),
  footer: context text(9pt, luma(90), [#body.attrs.title #h(1fr) #counter(page).display()]),
)
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 11pt)
#set par(leading: 0.6em, spacing: 1.1em)
#set list(indent: 0.6em)
#set enum(indent: 0.6em)
#show heading: set text(ink)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(13.5pt)
#show link: set text(ink)
#show link: underline

#let listing(node, ..look) = block(fill: shade, radius: 2pt, ..look, raw(
  plain(node).trim("\n"),
  block: true,
))

// Typst takes a pixel for a point, where a browser takes it for three quarters of one.
#let picture(node) = context {
  let (width, height) = measure(image(node.attrs.src))
  let scale = calc.min(0.75, 160mm / width, 200mm / height)
  image(node.attrs.src, alt: node.attrs.alt, width: width * scale)
}

#let grid-of(node, inside) = {
  let rows = elements(node).map(elements).flatten().map(elements)
  let cell(node) = {
    let style = node.attrs.at("style", default: "")
    let side = if "right" in style { right } else if "center" in style { center } else { left }
    table.cell(align: side, if node.tag == "th" { strong(inside(node)) } else { inside(node) })
  }
  // Left to itself, Typst gives equal room to a column of names and a column of prose.
  let lengths = range(rows.first().len()).map(at => calc.max(
    ..rows.map(row => plain(row.at(at)).len()),
  ))
  let crowded = calc.max(..lengths) > 60 and lengths.filter(length => length > 24).len() > 1
  // Cells overlap unless the longest word of every column fits, at about 80 letters a line.
  let longest-word(cell) = calc.max(..plain(cell).split(regex("[ =]")).map(w => w.clusters().len()))
  let needed = range(lengths.len()).map(at => 2 + calc.max(..rows.map(r => longest-word(r.at(at)))))
  set text(10pt * calc.min(1, 80 / needed.sum()))
  block(breakable: rows.len() > 12 or plain(node).len() > 900, table(
    columns: lengths.map(n => if crowded and n > 24 { calc.min(n, 130) * 1fr } else { auto }),
    inset: (x: 0.6em, y: 0.4em),
    stroke: (_, y) => (top: if y == 0 { 0.8pt } else if y == 1 { 0.5pt } else { 0.3pt + faint }),
    table.header(..rows.first().map(cell)),
    ..rows.slice(1).flatten().map(cell),
    table.hline(stroke: 0.8pt),
  ))
}

#let typeset(node) = {
  if type(node) == str { return node.replace("\n", " ") }
  let inside(node) = {
    let has-blocks = elements(node).any(child => child.tag in ("h1", "p", "ul", "ol", "pre"))
    let children = node.children.filter(child => not (has-blocks and child == "\n"))
    for (at, child) in children.enumerate() {
      // A paragraph stays on the page of the table or listing that it introduces.
      let next = children.at(at + 1, default: "")
      let leads-in = type(next) != str and next.tag in ("table", "div", "pre")
      if leads-in and type(child) != str and child.tag == "p" {
        block(sticky: true, width: 100%, typeset(child))
      } else { typeset(child) }
    }
  }
  let items() = elements(node).map(item => [#inside(item)])
  let tight() = elements(node).map(elements).flatten().all(child => child.tag != "p")
  let (tag, class) = (node.tag, node.attrs.at("class", default: ""))
  if tag == "p" {
    let alone = node.children.len() == 1 and elements(node).any(each => each.tag == "img")
    let content = [#inside(node)] + parbreak()
    if alone { align(center, content) } else { block(sticky: plain(node).ends-with(":"), content) }
  } else if tag == "code" { raw(plain(node)) }
  else if tag == "math" { equation(node) }
  else if tag == "em" { emph[#inside(node)] }
  else if tag == "strong" { strong[#inside(node)] }
  else if tag == "s" { strike[#inside(node)] }
  else if tag == "br" { linebreak() }
  else if tag == "wbr" { sym.zws }
  else if tag == "a" and node.attrs.href != "" { link(node.attrs.href)[#inside(node)] }
  else if tag == "img" { box(picture(node)) }
  else if tag == "ul" { list(tight: tight(), ..items()) }
  else if tag == "ol" {
    enum(start: int(node.attrs.at("start", default: 1)), tight: tight(), ..items())
  }
  else if tag == "table" { grid-of(node, cell => [#inside(cell)]) }
  else if tag == "hr" { block(sticky: true, line(length: 100%, stroke: 0.5pt + faint)) }
  else if tag == "pre" {
    let lines = plain(node).split("\n")
    // 93 characters fit on a line at the full size.
    set text(10pt * calc.clamp(93 / calc.max(1, ..lines.map(str.len)), 0.75, 1))
    listing(node, width: 100%, inset: 8pt, breakable: lines.len() > 24)
  } else if tag == "blockquote" {
    block(inset: (left: 1em, y: 2pt), stroke: (left: 2pt + faint), inside(node))
  } else if "abreast" in class {
    let steps = "steps" in class
    set par(leading: if steps { 4pt } else { 1em })
    block(for child in elements(node) {
      box(baseline: top, {
        set par(leading: 0.5em)
        if steps { text(7.5pt, listing(child, inset: 4pt)) } else { typeset(child) }
      })
      h(if steps { 4pt } else { 1.6em }, weak: true)
    })
  } else if tag in ("h1", "h2", "h3", "h4", "h5", "h6") {
    heading(level: int(tag.last()))[#inside(node)]
  } else { inside(node) }
}

#typeset(body)
