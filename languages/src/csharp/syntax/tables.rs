//! The names that mean something to C#, to .NET and to its best-known packages. They are given without namespaces.

use refactor_schemas::code::BlockerKind::{Clock, Database, Environment, Files, Network, Process, Randomness};

use crate::syntax::Table;

pub const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in
    int interface internal is lock long namespace new null object operator out override params private protected public
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint
    ulong unchecked unsafe ushort using virtual void volatile while __arglist __makeref __reftype __refvalue";

/// Words that are names in some places and keywords in others.
pub const CONTEXTUAL: &str = "_ and async await dynamic nameof nint not nuint or var when yield";

/// The longest first, where one is the start of another.
const NAMESPACES: &str = "System.Collections.Generic System.Configuration System.Data.Entity System.Data.Common
    System.Data.Linq System.Data.Odbc System.Data.OleDb System.Data.OracleClient System.Data.SqlClient System.Data.SQLite
    System.Data System.Diagnostics System.DirectoryServices System.Globalization System.IO.Compression System.IO
    System.Linq System.Messaging System.Net.Http System.Net.Mail System.Net.Sockets System.Net
    System.Security.Cryptography System.Security.Principal System.ServiceModel System.Threading.Tasks System.Threading
    System.Timers System.Transactions System.Web.Configuration System.Web.Hosting System.Web.Security System.Web
    System.Windows.Forms System.Xml.Linq System Microsoft.Data.SqlClient Microsoft.Data.Sqlite
    Microsoft.EntityFrameworkCore Microsoft.Win32 MySql.Data.MySqlClient Npgsql";

pub fn unqualified(name: &str) -> &str {
    let name = name.trim_start_matches("global::");
    let rest = |namespace| name.strip_prefix(namespace)?.strip_prefix('.');
    NAMESPACES.split_ascii_whitespace().find_map(rest).unwrap_or(name)
}

pub fn table(table: Table) -> &'static str {
    match table {
        Table::Blocker(Clock) => {
            "DateTime.Now DateTime.UtcNow DateTime.Today DateTimeOffset.Now DateTimeOffset.UtcNow Stopwatch
            Stopwatch.StartNew Stopwatch.GetTimestamp Environment.TickCount Environment.TickCount64 Thread.Sleep
            Task.Delay TimeProvider.System Timer"
        }
        Table::Blocker(Randomness) => {
            "Random Random.Shared Guid.NewGuid RandomNumberGenerator.* RNGCryptoServiceProvider Path.GetRandomFileName
            Membership.GeneratePassword"
        }
        Table::Blocker(Environment) => {
            "Environment.Get* Environment.Set* Environment.Expand* Environment.MachineName Environment.User*
            Environment.CurrentDirectory Environment.CommandLine Environment.OSVersion Environment.ProcessorCount
            Environment.SystemDirectory Environment.Is64Bit* ConfigurationManager.* WebConfigurationManager.*
            ConfigurationSettings.* Settings.Default Properties.Settings.Default HttpContext.Current HttpRuntime.*
            HostingEnvironment.* OperationContext.Current FormsAuthentication.* AppDomain.CurrentDomain
            AppContext.BaseDirectory Console.Read* Console.In Registry.* Thread.CurrentPrincipal
            WindowsIdentity.GetCurrent CultureInfo.Current* TimeZoneInfo.Local TimeZone.CurrentTimeZone Dns.GetHostName
            MessageBox.Show"
        }
        Table::Blocker(Files) => {
            "File.* Directory.* FileStream FileInfo DirectoryInfo DriveInfo FileSystemWatcher Path.GetTemp* ZipFile.*
            EventLog EventLog.*"
        }
        Table::Blocker(Network) => {
            "HttpClient WebClient SmtpClient WebRequest.Create* HttpWebRequest.Create* FtpWebRequest.Create TcpClient
            TcpListener UdpClient Socket HttpListener Dns.* Ping RestClient ChannelFactory MessageQueue MessageQueue.*
            DirectoryEntry DirectorySearcher"
        }
        Table::Blocker(Database) => {
            "SqlConnection SqlDataAdapter SqlBulkCopy OleDbConnection OleDbDataAdapter OdbcConnection OdbcDataAdapter
            OracleConnection MySqlConnection NpgsqlConnection SQLiteConnection SqliteConnection SqlCeConnection
            DbProviderFactories.GetFactory DatabaseFactory.CreateDatabase TransactionScope DbContext IdentityDbContext
            ObjectContext DataContext MongoClient ConnectionMultiplexer.Connect Membership.* Roles.*"
        }
        Table::Blocker(Process) => {
            "Process Process.Start Process.Get* Environment.Exit Environment.FailFast Application.Exit Thread
            ThreadPool.QueueUserWorkItem BackgroundWorker"
        }
        Table::Harmless => "Random(_)",
        Table::BlockerMember(Database) => {
            "ExecuteNonQuery* ExecuteReader* ExecuteScalar* ExecuteXmlReader* ExecuteDataSet SaveChanges* SubmitChanges
            ExecuteSql* SqlQuery FromSql* BeginTransaction*"
        }
        Table::BlockerMember(Network) => "DownloadString* DownloadData* UploadString* UploadValues* GetResponseStream",
        Table::BlockerMember(Environment) => "MapPath",
        Table::Output => "Console.Write Console.WriteLine Console.Error.Write Console.Error.WriteLine",
        Table::ClassWords => "class struct interface enum record",
        Table::Receiver => "this",
        Table::Super => "base",
        Table::Mutators => {
            "Add AddRange AddOrUpdate Append AppendLine Clear Dequeue Enqueue GetOrAdd Insert InsertRange Pop Push Remove
            RemoveAll RemoveAt RemoveRange Reverse Sort TryAdd TryRemove"
        }
        Table::Adders => "Add Enqueue Push",
        Table::Round => "Math.Round decimal.Round Decimal.Round",
        Table::AlwaysTrue => "true",
        Table::Conjunction => "&&",
        Table::CommonMembers => {
            "Add Clear Contains Count Dispose Equals GetHashCode GetType Key Length Name Remove ToString Value"
        }
        Table::PlainBases | Table::EmptyBases => "object Object",
        // The compiler answers what the other tables are for.
        _ => "",
    }
}
