// Kernels and functions: their headings, and the statements of their bodies.
#include "ptx/syntax/constant.h"
#include "ptx/syntax/grammar.h"

#include <algorithm>
#include <array>

namespace cudaway::ptx {
namespace {

/// Directives of a heading that guide NVIDIA's register allocator or scheduler.
constexpr auto hintsWithoutValues =
    std::to_array<std::string_view>({".noreturn", ".blocksareclusters"});
constexpr auto hintsWithValues =
    std::to_array<std::string_view>({".maxnreg", ".local_maxnreg", ".maxnctapersm",
                                     ".maxclusterrank", ".abi_preserve", ".abi_preserve_control"});

std::vector<std::uint32_t> parseShape(Lexer& lexer) {
  std::vector<std::uint32_t> shape;
  do
    shape.push_back(parseCount(lexer));
  while (shape.size() < 3 && lexer.accept(","));
  shape.resize(3, 1);
  return shape;
}

/// `"ptx", 7`
void skipLanguages(Lexer& lexer) {
  do
    lexer.expect(lexer.at(Token::Kind::Number) ? Token::Kind::Number : Token::Kind::String,
                 "a language");
  while (lexer.accept(","));
}

bool skipHint(Lexer& lexer) {
  const bool hasValues = std::ranges::count(hintsWithValues, lexer.peek().text) != 0;
  if (!hasValues && std::ranges::count(hintsWithoutValues, lexer.peek().text) == 0)
    return skipAnnotation(lexer);
  lexer.next();
  if (hasValues)
    parseShape(lexer);
  return true;
}

/// `(results) _ (parameters) hints;`
Signature parsePrototype(Lexer& lexer) {
  Context own;
  Signature signature{.results = parseParameters(lexer, own)};
  lexer.expect(Token::Kind::Word, "'_'");
  signature.parameters = parseParameters(lexer, own);
  while (skipHint(lexer)) {
  }
  lexer.expect(";");
  return signature;
}

/// `first, second, range<3>;`
std::vector<std::string> parseTargets(Lexer& lexer, Context& context) {
  std::vector<std::string> targets;
  do {
    const std::string name(lexer.expect(Token::Kind::Word, "a label or function"));
    if (!lexer.accept("<")) {
      targets.push_back(name);
      continue;
    }
    const std::uint32_t count = parseCount(lexer);
    context.spendOnExpansion(count * (1 + name.size() / 64), lexer.peek().line);
    lexer.expect(">");
    for (std::uint32_t number = 0; number < count; ++number)
      targets.push_back(name + std::to_string(number));
  } while (lexer.accept(","));
  lexer.expect(";");
  return targets;
}

Statement parseLabelled(Lexer& lexer, Context& context) {
  const Token label = lexer.next();
  lexer.expect(":");
  std::string name(label.text);
  if (lexer.accept(".callprototype"))
    return CallPrototype{label.line, std::move(name), parsePrototype(lexer)};
  if (lexer.accept(".branchtargets") || lexer.accept(".calltargets"))
    return TargetList{label.line, std::move(name), parseTargets(lexer, context)};
  return Label{label.line, std::move(name)};
}

void parseStatement(Lexer& lexer, Context& context, std::vector<Statement>& body) {
  if (lexer.at(Token::Kind::Word) && lexer.peekSecond().text == ":") {
    body.push_back(parseLabelled(lexer, context));
  } else if (lexer.at(Token::Kind::Directive)) {
    if (skipAnnotation(lexer))
      return;
    for (Variable& variable : parseVariables(lexer, context, parseLinkage(lexer)))
      body.emplace_back(std::move(variable));
  } else if (!lexer.accept(";")) {
    body.emplace_back(parseInstruction(lexer, context));
  }
}

std::vector<Statement> parseBody(Lexer& lexer, Context& context) {
  std::vector<Statement> body;
  lexer.expect("{");
  for (std::uint32_t depth = 0;;) {
    if (lexer.accept("{")) {
      depth = lexer.deeper(depth);
      context.openScope();
      body.emplace_back(OpenScope{});
    } else if (!lexer.accept("}")) {
      parseStatement(lexer, context, body);
    } else if (depth == 0) {
      return body;
    } else {
      --depth;
      context.closeScope();
      body.emplace_back(CloseScope{});
    }
  }
}

} // namespace

Function parseHeading(Lexer& lexer, Context& context, Linkage linkage) {
  Function function{.line = lexer.peek().line, .linkage = linkage};
  function.isKernel = lexer.next().text == ".entry";
  parseAttributes(lexer);
  if (!function.isKernel)
    function.signature.results = parseParameters(lexer, context);
  function.name = lexer.expect(Token::Kind::Word, "a function's name");
  function.signature.parameters = parseParameters(lexer, context);
  for (;;) {
    if (lexer.accept(".maxntid"))
      function.maxThreads = parseShape(lexer);
    else if (lexer.accept(".minnctapersm"))
      function.minBlocks = parseCount(lexer);
    else if (lexer.accept(".reqntid"))
      function.requiredThreads = parseShape(lexer);
    else if (lexer.accept(".reqnctapercluster"))
      function.requiredCluster = parseShape(lexer);
    else if (lexer.accept(".explicitcluster"))
      function.isExplicitCluster = true;
    else if (lexer.accept(".language"))
      skipLanguages(lexer);
    else if (!skipHint(lexer))
      return function;
  }
}

Function parseFunction(Lexer& lexer, Context& context, Linkage linkage) {
  context.openScope();
  Function function = parseHeading(lexer, context, linkage);
  function.isDefined = !lexer.accept(";");
  context.setFunction(function.name);
  if (function.isDefined)
    function.body = parseBody(lexer, context);
  context.setFunction({});
  context.closeScope();
  return function;
}

} // namespace cudaway::ptx
