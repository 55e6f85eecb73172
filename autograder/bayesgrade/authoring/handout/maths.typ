// Sets MathML Core with Typst's own maths, so that LaTeX is read once for the page and the PDF.

#let elements(node) = node.children.filter(child => type(child) == dictionary)
#let plain(node) = if type(node) == str { node } else { node.children.map(plain).sum(default: "") }

#let accents = (
  "ˆ": "\u{302}", "^": "\u{302}", "¯": "\u{304}", "˜": "\u{303}", "~": "\u{303}", "˙": "\u{307}",
  "¨": "\u{308}", "→": "\u{20d7}", "ˇ": "\u{30c}", "˘": "\u{306}", "´": "\u{301}", "`": "\u{300}",
)
#let invisible = regex("[\u{2061}-\u{2064}\u{fe00}\u{fe01}]")
#let ems(length) = {
  let found = length.match(regex("(-?[\d.]+)em"))
  if found == none { 0em } else { float(found.captures.first()) * 1em }
}

#let token(node) = {
  let (word, attrs) = (plain(node).replace(invisible, ""), node.attrs)
  if word == "" { return [] }
  if node.tag == "mtext" { return text(word) }
  if word.clusters().len() > 1 or node.tag == "mn" { return math.upright(word) }
  let sign = [#symbol(word)]
  if attrs.at("mathvariant", default: "") == "normal" { return math.upright(sign) }
  if "minsize" in attrs { return math.stretch(sign, size: ems(attrs.minsize)) }
  let stretchy = attrs.at("stretchy", default: "")
  if stretchy == "true" and word in ("|", "‖") { return math.mid(sign) }
  // Typst spaces a bare | as a relation, and LaTeX as an ordinary symbol.
  let bare-bar = word in ("|", "‖") and stretchy == "false"
  if bare-bar or word == "/" { math.class("normal", sign) } else { sign }
}

#let is-fence(node) = (
  node.tag == "mo"
    and node.attrs.at("stretchy", default: "") != "false"
    and plain(node) in "()[]{}|‖⟨⟩⌊⌋⌈⌉\u{2063}".clusters()
)

#let enclosed(row, notation) = if "strike" in notation { math.cancel(row) } else {
  box(stroke: 0.5pt, inset: (x: 2pt), outset: (y: 3pt), math.equation(row))
}

#let set-out(node) = {
  let (tag, attrs, nodes) = (node.tag, node.attrs, elements(node))
  if tag in ("mi", "mn", "mo", "mtext") { return token(node) }
  if tag == "mspace" {
    let width = ems(attrs.at("width", default: attrs.at("style", default: "")))
    return if width == 0em { [] } else { h(width) }
  }
  if tag == "mtable" {
    let rows = nodes.map(row => elements(row).map(set-out))
    let style = nodes.map(elements).flatten().at(0, default: node).attrs.at("style", default: "")
    // A numbered environment pads each row with a cell at either end, the last for its number.
    if "width" in style {
      rows = rows.map(row => row.slice(1, -1) + (h(2em) + row.last(),))
      style = "right;"
    }
    if "right;" in style {
      return rows.map(row => row.join($&$.body)).join(linebreak())
    }
    return math.mat(delim: none, align: if "left;" in style { left } else { center }, ..rows)
  }
  let parts = ()
  for child in nodes { parts.push(set-out(child)) }
  let (a, b, c) = (parts + ([],) * 3).slice(0, 3)
  if tag == "msup" and plain(nodes.last()).contains(regex("^[′″‴]$")) {
    math.attach(a, tr: math.primes("′″‴".clusters().position(p => p == plain(nodes.last())) + 1))
  } else if tag == "msub" { math.attach(math.scripts(a), b: b) }
  else if tag == "msup" { math.attach(math.scripts(a), t: b) }
  else if tag == "msubsup" { math.attach(math.scripts(a), b: b, t: c) }
  else if tag in ("mover", "munder", "munderover") {
    let mark = plain(nodes.last())
    let is-sum = nodes.first().tag == "mo" and plain(nodes.first()) in "∑∏⋃⋂⋀⋁".clusters()
    let base = if is-sum { a } else { math.limits(a) }
    if tag == "munderover" { math.attach(base, b: b, t: c) }
    else if mark == "⏟" { math.underbrace(a) }
    else if mark == "⏞" { math.overbrace(a) }
    else if mark in ("‾", "_", "\u{332}", "\u{305}") {
      if tag == "mover" { math.overline(a) } else { math.underline(a) }
    } else if tag == "munder" { math.attach(base, b: b) }
    else if attrs.at("accent", default: "") == "true" and mark.clusters().len() == 1 {
      math.accent(a, accents.at(mark, default: mark))
    } else { math.attach(base, t: b) }
  } else if tag == "mfrac" {
    if attrs.at("linethickness", default: "") == "0" { math.vec(delim: none, a, b) }
    else { math.frac(a, b) }
  } else if tag == "mroot" { math.root(b, a) }
  else {
    let row = parts.sum(default: [])
    // A word such as "max" or "log" is followed by an invisible operator that holds its space.
    if nodes.len() > 2 and plain(nodes.at(1)) == "\u{2061}" {
      let gap = ems(nodes.at(1).attrs.at("lspace", default: ""))
      row = a + h(gap, weak: true) + parts.slice(2).sum()
    }
    if tag == "msqrt" { math.sqrt(row) }
    else if tag == "menclose" { enclosed(row, attrs.at("notation", default: "")) }
    else if tag == "mphantom" { hide(row) }
    else if nodes.len() > 1 and is-fence(nodes.first()) and is-fence(nodes.last()) { math.lr(row) }
    else { row }
  }
}

#let equation(node) = math.equation(
  block: node.attrs.at("display", default: "") == "block",
  alt: plain(node),
  set-out(node),
)
