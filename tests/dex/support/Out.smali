# Prints values, each followed by a semicolon.
.class public LOut;
.super Ljava/lang/Object;

.method public static put(I)V
    .registers 4
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(I)V
    const/16 v1, ';'
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->print(C)V
    return-void
.end method

.method public static put(J)V
    .registers 4
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0, p1}, Ljava/io/PrintStream;->print(J)V
    const/16 v1, ';'
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->print(C)V
    return-void
.end method

.method public static put(F)V
    .registers 4
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(F)V
    const/16 v1, ';'
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->print(C)V
    return-void
.end method

.method public static put(D)V
    .registers 4
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0, p1}, Ljava/io/PrintStream;->print(D)V
    const/16 v1, ';'
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->print(C)V
    return-void
.end method

.method public static put(Ljava/lang/Object;)V
    .registers 4
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->print(Ljava/lang/Object;)V
    const/16 v1, ';'
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->print(C)V
    return-void
.end method

.method public static endLine()V
    .registers 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0}, Ljava/io/PrintStream;->println()V
    return-void
.end method

.method public static putClass(Ljava/lang/Object;)V
    .registers 1
    invoke-virtual {p0}, Ljava/lang/Object;->getClass()Ljava/lang/Class;
    move-result-object p0
    invoke-static {p0}, LOut;->put(Ljava/lang/Object;)V
    return-void
.end method
