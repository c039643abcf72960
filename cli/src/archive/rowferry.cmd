@echo off
rem Starts Rowferry. ROWFERRY_JAVA_OPTS holds more options for Java, such as -Xmx1g.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -Xmx256m -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Dfile.encoding=UTF-8 %ROWFERRY_JAVA_OPTS% -jar "%~dp0..\lib\rowferry.jar" %*
if errorlevel 9009 echo rowferry: Java was not found. Install Java 17 or later, and put it on PATH or set JAVA_HOME. 1>&2
exit /b %ERRORLEVEL%
