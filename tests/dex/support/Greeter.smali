# An interface with a default method.
.class public interface abstract LGreeter;
.super Ljava/lang/Object;

.method public greet()Ljava/lang/String;
    .registers 2
    const-string v0, "default"
    return-object v0
.end method

.method public abstract sum(IJ)J
.end method
