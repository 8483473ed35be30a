import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a Java helper: PskitLauncher CLASS [ARGUMENT...]. Without arguments it does nothing, which
 * shows that this `java` can run what `javac` made.
 *
 * An uncaught exception normally gives exit code 1, with which a checker says "wrong answer".
 * In a thread it even gives exit code 0. Here both give 3, which means that the helper has failed.
 */
public class PskitLauncher implements Thread.UncaughtExceptionHandler {
    private static final int HELPER_FAILED = 3;

    public static void main(String[] args) throws Throwable {
        if (args.length == 0) {
            return;
        }
        Thread.setDefaultUncaughtExceptionHandler(new PskitLauncher());
        Method main = Class.forName(args[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        try {
            // The tool shows only the last lines, and they must include the exception's name.
            StackTraceElement[] frames = error.getStackTrace();
            error.setStackTrace(Arrays.copyOf(frames, Math.min(frames.length, 8)));
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(HELPER_FAILED);
        }
    }
}
