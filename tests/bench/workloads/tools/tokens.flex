%%
%class Tokens
%unicode
%line
%column
%type String
%state TEXT
%{
  private final StringBuilder text = new StringBuilder();
%}
Digits = [0-9]+
Name = [A-Za-z_][A-Za-z0-9_]*
%%
<YYINITIAL> {
  "if" | "else" | "while" | "for" | "return" | "function" | "let" | "break" { return "keyword"; }
  "true" | "false" | "null" { return "constant"; }
  {Name} { return "name"; }
  {Digits} ("." {Digits})? ([eE] [+-]? {Digits})? | "0x" [0-9a-fA-F]+ { return "number"; }
  "==" | "!=" | "<=" | ">=" | "&&" | "||" | [-+*/%=<>!(){},;] { return yytext(); }
  \" { text.setLength(0); yybegin(TEXT); }
  "//" [^\r\n]* | "/*" ~"*/" | [ \t\r\n]+ { }
}
<TEXT> {
  \" { yybegin(YYINITIAL); return text.toString(); }
  [^\n\r\"\\]+ { text.append(yytext()); }
  \\n { text.append('\n'); }
  \\[\"\\] { text.append(yycharat(1)); }
}
[^] { throw new Error("stray " + yytext()); }
