%%
%class Settings
%unicode
%int
%xstate VALUE
Key = [a-z][a-z0-9.-]*
%%
^"[" {Key} "]" { return 1; }
{Key} [ \t]* "=" { yybegin(VALUE); return 2; }
"#" .* | \R | [ \t]+ { }
<VALUE> {
  "on" | "off" { return 3; }
  "-"? [0-9]+ ("ms" | "s" | "k" | "m")? { return 4; }
  "'" ~"'" | [^ \t\r\n']+ { return 5; }
  [ \t]+ { }
  \R { yybegin(YYINITIAL); }
}
